kind: list
name: doaj
label: DOAJ
label_zh: DOAJ 收录
credit: Directory of Open Access Journals (doaj.org)
meaning: The journal is in the Directory of Open Access Journals, with this licence.
recognised_by: [Journal ISSN (print version), Journal EISSN (online version), URL in DOAJ]
columns:
  issn: [Journal ISSN (print version), Journal EISSN (online version)]
entries:
  - value: Journal license
