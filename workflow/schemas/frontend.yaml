type: object
additionalProperties: false
properties:
  archives: {$ref: "#/$defs/names"}
  bins: {type: integer, minimum: 3, maximum: 120, default: 40}
  taper: {enum: [povey, hamming], default: povey}
  pitch: {type: boolean, default: true}
  level: {type: [number, "null"], minimum: -50, maximum: 0, default: -26}
  normalise: {enum: [mean_variance, mean, none], default: mean_variance}
  window: {type: [integer, "null"], minimum: 2, default: 300}
  vad:
    type: [object, "null"]
    additionalProperties: false
    default: {}
    properties:
      threshold: {type: number, default: 5.5}
      mean_scale: {type: number, minimum: 0, default: 0.5}
      context: {type: integer, minimum: 0, default: 2}
      proportion: {$ref: "#/$defs/prior", default: 0.12}
