# A figure of the report.
type: object
