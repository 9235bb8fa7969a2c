# A table of the report. docs/reports.md explains each setting.
type: object
additionalProperties: false
exactlyOne: [results, breakdown, comparison, architecture, data]
properties:
  caption: {type: string}
  results:
    type: object
    additionalProperties: false
    properties:
      rows: &some {$ref: "study.yaml#/$defs/optional_names", uniqueItems: true, default: null}
      trials: *some
      backends: *some
      metrics: &metrics
        type: array
        minItems: 1
        uniqueItems: true
        items: {enum: [eer, min_dcf, act_dcf, cllr, min_cllr]}
        default: [min_dcf, eer]
      published: {$ref: "study.yaml#/$defs/optional_text", default: null}
  breakdown:
    type: object
    additionalProperties: false
    required: [trials, scores, rows]
    properties:
      trials: {type: string}
      scores: &names {$ref: "study.yaml#/$defs/names", uniqueItems: true}
      rows: &axis
        type: object
        additionalProperties: false
        exactlyOne: [enrol, test, both]
        atMostOne: [order, bins]
        properties:
          enrol: {type: string}
          test: {type: string}
          both: {type: string}
          label: {type: string}
          order: {type: array, minItems: 1, uniqueItems: true, items: {type: [string, number]}}
          bins: {type: array, minItems: 1, uniqueItems: true, ascending: true, items: {type: number}}
      columns: *axis
      metrics: *metrics
      durations: {type: boolean, default: false}
  comparison:
    type: object
    additionalProperties: false
    required: [baseline]
    properties:
      baseline: {type: string}
      scores: *some
      trials: *some
      metrics:
        type: array
        minItems: 1
        uniqueItems: true
        items: {enum: [eer, min_dcf]}
        default: [min_dcf, eer]
  architecture:
    type: object
    additionalProperties: false
    required: [systems]
    properties:
      systems: *names
  data:
    type: object
    additionalProperties: false
    required: [sets]
    properties:
      sets: *names
      within: {type: array, uniqueItems: true, items: {type: string}, default: []}
