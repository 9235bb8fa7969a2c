# A figure of the report. docs/reports.md explains each setting.
type: object
additionalProperties: false
exactlyOne: [det, bayes_error, distributions, training, tsne, fusion]
properties:
  caption: {type: string}
  det: &score_files
    type: object
    additionalProperties: false
    properties:
      trials: &some {$ref: "study.yaml#/$defs/optional_names", uniqueItems: true, default: null}
      scores: *some
  bayes_error: *score_files
  distributions:
    type: object
    additionalProperties: false
    required: [scores]
    properties:
      trials: *some
      scores: {$ref: "study.yaml#/$defs/names", uniqueItems: true}
  training:
    type: object
    additionalProperties: false
    properties:
      systems: *some
  tsne:
    type: object
    additionalProperties: false
    required: [systems, set]
    properties:
      systems: {$ref: "study.yaml#/$defs/names", uniqueItems: true}
      set: {type: string}
      colour: {type: string, default: speaker}
      speakers: {type: integer, minimum: 2, default: 20}
      utterances: {type: integer, minimum: 4, maximum: 10000, default: 600}
      perplexity: {type: number, minimum: 1, default: 30}
  fusion:
    type: object
    additionalProperties: false
    required: [name]
    properties:
      name: {type: string}
