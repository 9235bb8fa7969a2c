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
  microphone:
    type: [object, "null"]
    default: null
    additionalProperties: false
    properties:
      gain: {type: number, minimum: 0, default: 0}
      tilt: {type: number, minimum: 0, default: 0}
      ripple: {type: number, minimum: 0, default: 0}
  masks:
    type: [object, "null"]
    default: null
    additionalProperties: false
    properties:
      probability: {$ref: "#/$defs/share", default: 0.6}
      spans: {type: integer, minimum: 0, default: 1}
      frames: {$ref: "#/$defs/count", default: 10}
      bands: {type: integer, minimum: 0, default: 1}
      bins: {$ref: "#/$defs/count", default: 8}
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
