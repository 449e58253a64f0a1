exposures:
  - name: report_site
    label: Report site
    type: dashboard
    description: The static pages that `analytics report` writes.
    owner: {name: journal-analytics}
    depends_on:
      - ref('field_accuracy')
      - ref('field_journal')
      - ref('field_outlook')
      - ref('field_trend')
      - ref('file_load')
      - ref('forecast_record_score')
      - ref('importance_agreement')
      - ref('importance_consensus')
      - ref('journal_forecast')
      - ref('journal_latest')
      - ref('journal_link')
      - ref('leading_importance')
      - ref('load_issue')
      - ref('mover')
      - ref('peer')
      - ref('quartile_outlook')
      - ref('turnover')
      - ref('unusual_growth')
