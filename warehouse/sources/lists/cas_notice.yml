kind: list
name: cas_notice
label: Notice in the CAS table
label_zh: 中科院分区表提示
credit: National Science Library, Chinese Academy of Sciences (中国科学院文献情报中心)
meaning: The table of CAS divisions says that the journal is on a warning list, or on hold or suppressed in Web of Science.
beside: cas_division
warning: true
entries:
  - {value: 标注, find: '^(.*预警.*)$'}
  - {value: Web of Science, find: '(On ?Hold|Suppressed)'}
english:
  OnHold: on hold in Web of Science
  Suppressed: suppressed in Web of Science
  2025年《国际期刊预警名单》: on the Early Warning Journal List of 2025
