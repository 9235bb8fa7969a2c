# A table of the report.
type: object
