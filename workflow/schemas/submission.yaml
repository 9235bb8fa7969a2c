type: object
additionalProperties: false
required: [trials, scores]
properties:
  trials: {type: string}
  scores: {$ref: "#/$defs/names"}
