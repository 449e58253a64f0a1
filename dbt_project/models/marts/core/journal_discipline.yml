models:
  - name: journal_discipline
    description: One row per journal and discipline.
    data_tests:
      - unique_key: {arguments: {columns: [journal_id, discipline]}}
    columns:
      - {name: journal_id, description: "{{ doc('journal_id') }}"}
      - {name: discipline, description: The broad subject class.}
      - {name: method, description: "`own`, `linked` from another source, `inferred` from its category's other journals, `category`, or `none`."}
