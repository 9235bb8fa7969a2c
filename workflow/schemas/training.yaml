type: object
additionalProperties: false
properties:
  epochs: {type: number, exclusiveMinimum: 0, default: 6}
  steps: {$ref: "#/$defs/optional_count", default: null}
  batch: {type: integer, minimum: 2, default: 32}
  crop: {$ref: "#/$defs/pair", ascending: true, items: {$ref: "#/$defs/count"}, default: [200, 400]}
  learning_rate: {$ref: "#/$defs/pair", items: {type: number, exclusiveMinimum: 0}, default: [0.001, 0.0001]}
  decay: {enum: [exponential, cosine], default: exponential}
  warmup: {type: number, minimum: 0, exclusiveMaximum: 1, default: 0}
  margin_rise: {$ref: "#/$defs/pair", ascending: true, items: {$ref: "#/$defs/share"}, default: [0, 0]}
  average: {$ref: "#/$defs/share", default: 0}
  weight_decay: {type: number, minimum: 0, default: 0}
  validation: {type: number, minimum: 0, maximum: 0.5, default: 0.02}
