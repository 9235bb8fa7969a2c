# What a study may say, and every default. config/README.md explains each setting.
$schema: https://json-schema.org/draft/2020-12/schema
type: object
additionalProperties: false
properties:
  name: {$ref: "#/$defs/name"}
  title: {type: [string, "null"], default: null}
  description: {type: string, default: ""}
  seed: {type: integer, default: 0}
  p_target: {$ref: "#/$defs/prior", default: 0.01}
  aliases: {$ref: "#/$defs/optional_text", default: null}
  team: {type: [string, "null"], pattern: "^[A-Za-z0-9-]+$", default: null}
  corpora: {$ref: "#/$defs/section", additionalProperties: {$ref: "#/$defs/corpus"}, default: {}}
  sets: {$ref: "#/$defs/section", additionalProperties: {$ref: "#/$defs/set"}, default: {}}
  trials: {$ref: "#/$defs/section", additionalProperties: {$ref: "#/$defs/trials"}, default: {}}
  frontends: {$ref: "#/$defs/section", additionalProperties: {$ref: "#/$defs/frontend"}, default: {}}
  systems: {$ref: "#/$defs/section", additionalProperties: {$ref: "#/$defs/system"}, default: {}}
  backends: {$ref: "#/$defs/section", additionalProperties: {$ref: "#/$defs/backend"}, default: {}}
  fusions: {$ref: "#/$defs/section", additionalProperties: {$ref: "#/$defs/fusion"}, default: {}}
  submissions: {$ref: "#/$defs/section", additionalProperties: {$ref: "#/$defs/submission"}, default: {}}
  tables: {$ref: "#/$defs/section", additionalProperties: {$ref: "tables.yaml"}, default: {}}
  figures: {$ref: "#/$defs/section", additionalProperties: {$ref: "figures.yaml"}, default: {}}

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

  corpus:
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

  set:
    type: object
    additionalProperties: false
    required: [from]
    atMostOne: [augment, rig]
    properties:
      label: {type: string}
      shards: {$ref: "#/$defs/count"}
      from: {$ref: "#/$defs/names"}
      where: {$ref: "#/$defs/where", default: {}}
      augment: {$ref: "#/$defs/augment"}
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

  augment:
    type: [object, "null"]
    additionalProperties: false
    properties:
      rooms: {$ref: "#/$defs/optional_text", default: null}
      reverb_probability: {$ref: "#/$defs/share", default: 1}
      noise_probability: {$ref: "#/$defs/share", default: 1}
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

  trials:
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

  frontend:
    type: object
    additionalProperties: false
    properties:
      archives: {$ref: "#/$defs/names"}
      bins: {type: integer, minimum: 3, maximum: 120, default: 40}
      pitch: {type: boolean, default: true}
      level: {type: [number, "null"], minimum: -50, maximum: 0, default: -26}
      normalise: {enum: [mean_variance, mean, none], default: mean_variance}
      window: {type: integer, minimum: 2, default: 300}
      vad:
        type: [object, "null"]
        additionalProperties: false
        default: {}
        properties:
          threshold: {type: number, default: 5.5}
          mean_scale: {type: number, minimum: 0, default: 0.5}
          context: {type: integer, minimum: 0, default: 2}
          proportion: {$ref: "#/$defs/prior", default: 0.12}

  system:
    type: object
    additionalProperties: false
    exactlyOne: [network, start, embeddings]
    dependentRequired: {network: [frontend, objectives], start: [frontend], objectives: [frontend]}
    properties:
      label: {type: string}
      embeddings: {$ref: "#/$defs/names"}
      frontend: {type: string}
      start: {type: string}
      network:
        type: object
        additionalProperties: false
        required: [architecture]
        properties:
          architecture: {enum: [etdnn, resnet, tdresnet]}
          width: {type: number, exclusiveMinimum: 0, default: 1}
          embedding: {$ref: "#/$defs/optional_count", default: null}
          pooling: {enum: [statistics, ghostvlad], default: statistics}
          clusters: {$ref: "#/$defs/count", default: 8}
          ghosts: {type: integer, minimum: 0, default: 2}
      objectives:
        type: array
        minItems: 1
        items:
          type: object
          additionalProperties: false
          required: [set]
          properties:
            set: {type: string}
            loss: {enum: [softmax, am_softmax], default: am_softmax}
            scale: {type: number, exclusiveMinimum: 0, default: 30}
            margin: {type: number, minimum: 0, default: 0.2}
            weight: {type: number, minimum: 0, default: 1}
            augment: {$ref: "#/$defs/augment", default: null}
      training:
        type: object
        additionalProperties: false
        default: {}
        properties:
          epochs: {type: number, exclusiveMinimum: 0, default: 6}
          steps: {$ref: "#/$defs/optional_count", default: null}
          batch: {type: integer, minimum: 2, default: 32}
          crop: {$ref: "#/$defs/pair", ascending: true, items: {$ref: "#/$defs/count"}, default: [200, 400]}
          learning_rate: {$ref: "#/$defs/pair", items: {type: number, exclusiveMinimum: 0}, default: [0.001, 0.0001]}
          weight_decay: {type: number, minimum: 0, default: 0}
          validation: {type: number, minimum: 0, maximum: 0.5, default: 0.02}

  backend:
    type: object
    additionalProperties: false
    exactlyOne: [fit, kaldi]
    properties:
      label: {type: string}
      fit: {$ref: "#/$defs/by_task"}
      kaldi:
        type: object
        additionalProperties: false
        required: [mean]
        properties: {mean: {type: string}, lda: {type: string}, plda: {type: string}}
      scoring: {enum: [plda, cosine], default: plda}
      lda: {$ref: "#/$defs/optional_count", default: null}
      iterations: {$ref: "#/$defs/count", default: 10}
      centre: {$ref: "#/$defs/by_task"}
      adapt: {$ref: "#/$defs/by_task"}
      scales:
        type: object
        additionalProperties: false
        default: {}
        properties:
          within: {type: number, minimum: 0, default: 0.75}
          between: {type: number, minimum: 0, default: 0.25}

  fusion:
    type: object
    additionalProperties: false
    required: [streams, fit]
    properties:
      label: {type: string}
      streams: {$ref: "#/$defs/names"}
      fit: {$ref: "#/$defs/by_task", type: [object, string]}
      p_target: {$ref: "#/$defs/prior"}
      folds: {type: integer, minimum: 3, default: 5}

  submission:
    type: object
    additionalProperties: false
    required: [trials, scores]
    properties:
      trials: {type: string}
      scores: {$ref: "#/$defs/names"}
