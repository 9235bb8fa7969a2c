type: object
additionalProperties: false
exactlyOne: [network, start, wespeaker, embeddings]
dependentRequired: {network: [frontend, objectives]}
properties:
  label: {type: string}
  embeddings: {$ref: "#/$defs/names"}
  frontend: {type: string}
  start: {type: string}
  wespeaker: {type: string}
  network: {$ref: network.yaml}
  objectives: {type: array, minItems: 1, items: {$ref: objective.yaml}}
  exact: {type: boolean, default: false}
  training: {$ref: training.yaml, default: {}}
