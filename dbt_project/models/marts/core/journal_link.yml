models:
  - name: journal_link
    description: "One row per pair of ids that are one journal in two sources, in both directions."
    data_tests:
      - unique_key: {arguments: {columns: [journal_id, other_journal_id]}}
    columns:
      - {name: journal_id, description: "{{ doc('journal_id') }}"}
      - {name: other_journal_id, description: Its id in the other source.}
      - {name: method, description: "What matched: `issn`, `title` or `loose_title`."}
