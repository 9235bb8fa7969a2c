type: object
additionalProperties: false
required: [architecture]
properties:
  architecture: {enum: [ecapa, etdnn, resnet, resnet34, tdresnet]}
  width: {type: number, exclusiveMinimum: 0, default: 1}
  embedding: {$ref: "#/$defs/optional_count", default: null}
  pooling: {enum: [statistics, attentive, ghostvlad, null], default: null}
  clusters: {$ref: "#/$defs/count", default: 8}
  ghosts: {type: integer, minimum: 0, default: 2}
  segment_layers: {type: [integer, "null"], minimum: 0, default: null}
