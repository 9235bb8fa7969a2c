type: object
additionalProperties: false
exactlyOne: [fit, kaldi]
properties:
  label: {type: string}
  fit: {$ref: "#/$defs/by_task"}
  kaldi:
    type: object
    additionalProperties: false
    required: [mean]
    properties: {mean: {type: string}, lda: {type: string}, plda: {type: string}}
  scoring: {enum: [plda, cosine], default: plda}
  lda: {$ref: "#/$defs/optional_count", default: null}
  iterations: {$ref: "#/$defs/count", default: 10}
  centre: {$ref: "#/$defs/by_task"}
  adapt: {$ref: "#/$defs/by_task"}
  scales:
    type: object
    additionalProperties: false
    default: {}
    properties:
      within: {type: number, minimum: 0, default: 0.75}
      between: {type: number, minimum: 0, default: 0.25}
