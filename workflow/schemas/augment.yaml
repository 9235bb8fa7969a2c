type: [object, "null"]
additionalProperties: false
properties:
  rooms: {$ref: "#/$defs/optional_text", default: null}
  reverb_probability: {$ref: "#/$defs/share", default: 1}
  noise_probability: {$ref: "#/$defs/share", default: 1}
  speeds:
    type: array
    minItems: 1
    uniqueItems: true
    items: {type: number, minimum: 0.5, maximum: 2}
    default: [1]
  noises:
    type: array
    default: []
    items:
      type: object
      additionalProperties: false
      required: [set]
      properties:
        set: {type: string}
        snr: {$ref: "#/$defs/pair", ascending: true, items: {type: number}, default: [0, 15]}
        talkers: {$ref: "#/$defs/pair", ascending: true, items: {$ref: "#/$defs/count"}, default: [1, 1]}
