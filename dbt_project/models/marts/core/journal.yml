models:
  - name: journal
    description: One row per journal within a source.
    data_tests:
      - unique_key: {arguments: {columns: [journal_id]}}
    columns:
      - {name: journal_id, description: "{{ doc('journal_id') }}"}
      - {name: source, description: "{{ doc('source') }}"}
      - {name: title, description: The journal's latest title.}
      - {name: publisher, description: "The publisher, on the day of the download."}
      - {name: country, description: "The country, on the day of the download."}
      - {name: coverage, description: "The years that the source covers, on the day of the download."}
      - {name: first_year, description: The first year loaded that lists it.}
      - {name: last_year, description: The last year loaded that lists it.}
