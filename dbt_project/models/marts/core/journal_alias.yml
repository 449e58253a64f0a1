models:
  - name: journal_alias
    description: "One row per id that a journal has, or had before other files were loaded."
    data_tests:
      - unique_key: {arguments: {columns: [alias_id]}}
    columns:
      - {name: alias_id, description: "An id, past or present."}
      - {name: journal_id, description: "{{ doc('journal_id') }}"}
