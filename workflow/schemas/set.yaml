type: object
additionalProperties: false
required: [from]
atMostOne: [augment, rig, join, cluster, labels]
properties:
  label: {type: string}
  shards: {$ref: "#/$defs/count"}
  from: {$ref: "#/$defs/names"}
  where: {$ref: "#/$defs/where", default: {}}
  augment: {$ref: augment.yaml}
  labels: {enum: [hidden]}
  join:
    type: object
    additionalProperties: false
    properties:
      seconds: {type: number, minimum: 0, default: 5}
      by: {$ref: "#/$defs/names", default: [session]}
      min_frames: {$ref: "#/$defs/optional_count", default: null}
  cluster:
    type: object
    additionalProperties: false
    required: [system]
    properties:
      system: {type: string}
      speakers: {type: [integer, "null"], minimum: 2, default: null}
      smallest: {$ref: "#/$defs/count", default: 3}
  rig:
    type: object
    additionalProperties: false
    properties:
      distances:
        type: array
        minItems: 1
        uniqueItems: true
        items: {enum: &distances [0.25, 1, -1.5, 3, 5]}
        default: *distances
      positions: {$ref: "#/$defs/optional_count", default: null}
      visits: {type: integer, minimum: 1, maximum: 3, default: 1}
      rooms: {$ref: "#/$defs/count", default: 24}
      noises: {$ref: "#/$defs/optional_text", default: null}
