# What a study may say, and every default. config/README.md explains each setting.
$schema: https://json-schema.org/draft/2020-12/schema
type: object
additionalProperties: false
properties:
  name: {$ref: "#/$defs/name"}
  title: {type: [string, "null"], default: null}
  description: {type: string, default: ""}
  seed: {type: integer, default: 0}
  device: {enum: [auto, cpu, cuda], default: auto}
  gpus: {$ref: "#/$defs/count", default: 1}
  p_target: {$ref: "#/$defs/prior", default: 0.01}
  aliases: {$ref: "#/$defs/optional_text", default: null}
  team: {type: [string, "null"], pattern: "^[A-Za-z0-9-]+$", default: null}
  corpora: {$ref: "#/$defs/section", additionalProperties: {$ref: corpus.yaml}, default: {}}
  sets: {$ref: "#/$defs/section", additionalProperties: {$ref: set.yaml}, default: {}}
  trials: {$ref: "#/$defs/section", additionalProperties: {$ref: trials.yaml}, default: {}}
  frontends: {$ref: "#/$defs/section", additionalProperties: {$ref: frontend.yaml}, default: {}}
  systems: {$ref: "#/$defs/section", additionalProperties: {$ref: system.yaml}, default: {}}
  backends: {$ref: "#/$defs/section", additionalProperties: {$ref: backend.yaml}, default: {}}
  fusions: {$ref: "#/$defs/section", additionalProperties: {$ref: fusion.yaml}, default: {}}
  submissions: {$ref: "#/$defs/section", additionalProperties: {$ref: submission.yaml}, default: {}}
  tables: {$ref: "#/$defs/section", additionalProperties: {$ref: tables.yaml}, default: {}}
  figures: {$ref: "#/$defs/section", additionalProperties: {$ref: figures.yaml}, default: {}}

$defs:
  name: {type: string, pattern: "^[A-Za-z0-9_-]+$"}
  names: {type: array, minItems: 1, items: {type: string}}
  optional_names: {type: [array, "null"], minItems: 1, items: {type: string}}
  optional_text: {type: [string, "null"]}
  count: {type: integer, minimum: 1}
  optional_count: {type: [integer, "null"], minimum: 1}
  share: {type: number, minimum: 0, maximum: 1}
  prior: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}
  pair: {type: array, minItems: 2, maxItems: 2}
  section: {type: object, propertyNames: {$ref: "#/$defs/name"}}
  # A single name stands for {default: name}.
  by_task: {type: [object, string, "null"], additionalProperties: {type: string}}
  values: {type: [string, number, array], minItems: 1, items: {type: [string, number]}}
  where:
    type: object
    additionalProperties:
      type: [string, number, array, object]
      minItems: 1
      items: {type: [string, number]}
      additionalProperties: false
      properties: {min: {type: number}, max: {type: number}, not: {$ref: "#/$defs/values"}}
