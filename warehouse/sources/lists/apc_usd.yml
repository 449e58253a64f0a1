kind: list
name: apc_usd
label: Article charge, estimated by SCImago
label_zh: 论文处理费（SCImago 估算）
credit: SCImago Journal & Country Rank (scimagojr.com)
meaning: An estimate in US dollars, which SCImago also gives for journals that charge nothing. It is not the journal's price.
recognised_by: [Estimated APC (USD)]
source: scimago
unit: USD
columns:
  id: [Sourceid]
entries:
  - value: Estimated APC (USD)
