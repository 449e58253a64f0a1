models:
  - name: journal_issn
    description: One row per journal and ISSN.
    data_tests:
      - unique_key: {arguments: {columns: [journal_id, issn]}}
    columns:
      - {name: journal_id, description: "{{ doc('journal_id') }}"}
      - {name: issn, description: "An ISSN, as 0304-405X."}
