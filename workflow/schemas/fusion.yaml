type: object
additionalProperties: false
required: [streams, fit]
properties:
  label: {type: string}
  streams: {$ref: "#/$defs/names"}
  fit: {$ref: "#/$defs/by_task", type: [object, string]}
  p_target: {$ref: "#/$defs/prior"}
  method: {enum: [bosaris, robust], default: bosaris}
  hard_speakers: {type: number, exclusiveMinimum: 0}
  quality: {type: array, uniqueItems: true, items: {enum: [duration, magnitude, cohort]}, default: []}
  folds: {type: integer, minimum: 3, default: 5}
settingsBy:
  method:
    bosaris: {}
    robust: {hard_speakers: 1}
