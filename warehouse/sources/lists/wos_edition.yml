kind: list
name: wos_edition
label: Web of Science
label_zh: Web of Science 收录
credit: Journal Citation Reports, Clarivate
meaning: The citation indexes that cover the journal.
source: jcr
in_dumps: true
entries:
  # Some layouts write the edition after each category, as in "ONCOLOGY - SCIE".
  - value: [Edition, Web of Science, Category, Categories, Web of Science Categories, WoS Category, JCR Category]
    find: '\b(SCIE|SSCI|AHCI|ESCI)\b'
