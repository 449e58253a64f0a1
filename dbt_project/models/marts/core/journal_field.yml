models:
  - name: journal_field
    description: >-
      One row per journal and field, which is each of its disciplines and each category of its last year.
    columns:
      - {name: source, description: "{{ doc('source') }}"}
      - {name: field_type, description: "{{ doc('field_type') }}"}
      - {name: field, description: "{{ doc('field') }}"}
      - {name: journal_id, description: "{{ doc('journal_id') }}"}
