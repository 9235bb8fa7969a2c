type: object
additionalProperties: false
exactlyOne: [file, generate]
dependentRequired: {file: [from], from: [file], models: [file], corpus: [file]}
properties:
  label: {type: string}
  task: {$ref: "#/$defs/name", default: default}
  file: {type: string}
  corpus: {type: string}
  from: {$ref: "#/$defs/names"}
  models: {type: string}
  generate:
    type: object
    additionalProperties: false
    required: [enrol, test]
    properties:
      enrol: {type: string}
      test: {type: string}
      same: {type: array, items: {type: string}, default: []}
      targets_differ: {type: array, items: {type: string}, default: []}
      targets: {$ref: "#/$defs/count", default: 5000}
      nontargets: {$ref: "#/$defs/count", default: 50000}
