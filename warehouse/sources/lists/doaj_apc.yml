kind: list
name: doaj_apc
label: Article charge, according to DOAJ
label_zh: 是否收取论文处理费（DOAJ）
credit: Directory of Open Access Journals (doaj.org)
meaning: Whether the journal has an article processing charge.
beside: doaj
entries:
  - {value: APC, find: '^(Yes|No)$'}
