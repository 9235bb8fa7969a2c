type: object
additionalProperties: false
required: [streams, fit]
properties:
  label: {type: string}
  streams: {$ref: "#/$defs/names"}
  fit: {$ref: "#/$defs/by_task", type: [object, string]}
  p_target: {$ref: "#/$defs/prior"}
  folds: {type: integer, minimum: 3, default: 5}
