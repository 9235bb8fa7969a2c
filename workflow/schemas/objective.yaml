type: object
additionalProperties: false
required: [set]
properties:
  set: {type: string}
  loss: {enum: [softmax, am_softmax, aam_softmax, contrastive, triplet, prototypical, ge2e], default: am_softmax}
  scale: {type: number, exclusiveMinimum: 0}
  margin: {type: number, minimum: 0}
  segments: {type: integer, minimum: 2}
  weight: {type: number, minimum: 0, default: 1}
  batch: {type: [integer, "null"], minimum: 2, default: null}
  augment: {$ref: augment.yaml, default: null}
# The settings that only some losses take, with their defaults.
settingsBy:
  loss:
    softmax: {}
    am_softmax: {scale: 30, margin: 0.2}
    aam_softmax: {scale: 32, margin: 0.2}
    contrastive: {margin: 4}
    triplet: {margin: 4}
    prototypical: {scale: 32, segments: 2}
    ge2e: {scale: 32, segments: 2}
