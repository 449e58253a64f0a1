name: cnki
label: CNKI
credit: China National Knowledge Infrastructure (中国知网)
recognised_by: [复合影响因子, 综合影响因子, Composite impact factor, Comprehensive impact factor]
headline: [composite_impact_factor, comprehensive_impact_factor]
columns:
  former_title: [曾用刊名]
  discipline: [专辑名称, 专辑]
  category: [专题名称, 专题]
  index: [收录信息]
ignore: [开本, 出版周期]

indicators:
  composite_impact_factor:
    label: Composite impact factor
    label_zh: 复合影响因子
    meaning: Two-year impact factor, counting citations from journals, theses and conference papers.
    headers: [复合影响因子, 复合影响因子版, Composite impact factor]
    decimals: 3
    range: [0, 999]
    higher_is_better: true
    parts: [comprehensive_impact_factor]
  comprehensive_impact_factor:
    label: Comprehensive impact factor
    label_zh: 综合影响因子
    meaning: Two-year impact factor, counting citations from journals alone.
    headers: [综合影响因子, 综合影响因子版, Comprehensive impact factor]
    decimals: 3
    range: [0, 999]
    higher_is_better: true
    parts: [composite_impact_factor]
  documents_to_date:
    label: Documents to date
    label_zh: 出版文献量
    meaning: All documents published up to the day of the download.
    headers: [出版文献量]
    unit: count
    snapshot: true
  downloads_to_date:
    label: Downloads to date
    label_zh: 总下载次数
    meaning: All full-text downloads up to the day of the download.
    headers: [总下载次数]
    unit: count
    snapshot: true
  citations_to_date:
    label: Citations to date
    label_zh: 总被引次数
    meaning: All citations up to the day of the download.
    headers: [总被引次数]
    unit: count
    snapshot: true
