AllCops:
  NewCops: enable
  SuggestExtensions: false
  TargetRubyVersion: 3.1
Layout/LineLength:
  Max: 130
