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
  shrinkage: {if: {type: string}, then: {enum: [auto]}, else: {$ref: "#/$defs/share"}, default: 0}
  # A task given `null` does without the step.
  centre: &optional {$ref: "#/$defs/by_task", additionalProperties: {$ref: "#/$defs/optional_text"}}
  adapt: *optional
  adaptation: {enum: [kaldi, coral_plus], default: kaldi}
  scales:
    type: object
    additionalProperties: false
    required: [within, between]
    properties:
      within: {type: number, minimum: 0}
      between: {type: number, minimum: 0}
  interpolate: *optional
  in_domain_weight: {$ref: "#/$defs/share", default: 0.5}
  cohort: *optional
  cohort_top: {type: integer, minimum: 2, default: 300}
  enrol_copies:
    type: [object, array, string, "null"]
    items: {type: string}
    additionalProperties: {type: [array, string, "null"], items: {type: string}}
settingsBy:
  adaptation:
    kaldi: {scales: {within: 0.75, between: 0.25}}
    coral_plus: {scales: {within: 0.8, between: 0.8}}
