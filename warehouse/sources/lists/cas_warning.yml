kind: list
name: cas_warning
label: CAS warning list
label_zh: 中科院国际期刊预警名单
credit: National Science Library, Chinese Academy of Sciences (中国科学院文献情报中心)
meaning: The Early Warning Journal List, with a level or a reason. Each year's list stands alone.
recognised_by: [预警等级, 预警级别, 预警原因]
source: jcr
needs_year: true
warning: true
entries:
  - value: [预警等级, 预警级别, 预警原因]
english:
  高: high
  中: medium
  低: low
  引用操纵: citation manipulation
  论文工厂: paper mill
  中国作者占比畸高: abnormally high share of authors from China
