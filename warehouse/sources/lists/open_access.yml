kind: list
name: open_access
label: SCImago open access
label_zh: SCImago 开放获取标记
credit: SCImago Journal & Country Rank (scimagojr.com)
meaning: SCImago's flags, as they stood on the day of the download. A diamond journal charges neither readers nor authors.
source: scimago
in_dumps: true
snapshot: true
entries:
  - {value: Open Access, find: '^(Yes)$', text: Open Access}
  - {value: Open Access Diamond, find: '^(Yes)$', text: Open Access Diamond}
