type: object
additionalProperties: false
exactlyOne: [sheet, folder, kaldi, catalogue, voices, rooms, noises]
dependentRequired: {root: [catalogue], parts: [catalogue], mirror: [catalogue], checksums: [catalogue]}
properties:
  label: {type: string}
  shards: {$ref: "#/$defs/count"}
  sheet: {type: string}
  folder: {type: string}
  kaldi: {type: string}
  catalogue: {type: string}
  root: {$ref: "#/$defs/optional_text"}
  parts: {$ref: "#/$defs/names", uniqueItems: true}
  mirror: {$ref: "#/$defs/optional_text"}
  checksums: {type: object, additionalProperties: {type: string, pattern: "^[0-9a-f]+$", minLength: 32, maxLength: 32}}
  voices:
    type: object
    additionalProperties: false
    required: [speakers, utterances]
    properties: {speakers: {$ref: "#/$defs/count"}, utterances: {$ref: "#/$defs/count"}}
  rooms: &generated
    type: object
    additionalProperties: false
    required: [count]
    properties: {count: {$ref: "#/$defs/count"}}
  noises: *generated
