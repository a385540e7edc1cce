{{/* Prints "true" if "selector", a label selector, takes a pod with "labels". */}}
{{- define "copies.selects" -}}
  {{- $labels := .labels -}}
  {{- $matches := true -}}
  {{- range $key, $value := .selector.matchLabels -}}
    {{- $matches = and $matches (hasKey $labels $key) (eq (get $labels $key) $value) -}}
  {{- end -}}
  {{- range .selector.matchExpressions -}}
    {{- $present := hasKey $labels .key -}}
    {{- $listed := and $present (has (get $labels .key) (.values | default list)) -}}
    {{- $results := dict "In" $listed "NotIn" (not $listed) "Exists" $present "DoesNotExist" (not $present) -}}
    {{- $matches = and $matches (get $results .operator) -}}
  {{- end -}}
  {{- if $matches }}true{{ end -}}
{{- end -}}
