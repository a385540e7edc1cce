{{/* The replicas of each copy, as JSON by zone. Takes a dict of "root" and "original". */}}
{{- define "copies.replicas" -}}
  {{- $values := .root.Values -}}
  {{- $own := int .original.spec.replicas -}}
  {{- $zones := len $values.zones -}}
  {{- $originalServes := (get $values.zones $values.originalZone).inService -}}
  {{- $serving := list -}}
  {{- range $zone, $settings := omit $values.zones $values.originalZone -}}
    {{- if $settings.inService -}}{{- $serving = append $serving $zone -}}{{- end -}}
  {{- end -}}

  {{- $total := mul $own $zones -}}
  {{- if not (kindIs "invalid" $values.replicas) -}}
    {{- $total = int $values.replicas -}}
    {{- /* From its share of all zones to its share of those in service: an outage need not change the original. */ -}}
    {{- $inService := add1 (len $serving) -}}
    {{- $least := div $total $zones -}}
    {{- $most := div (add $total $inService -1) $inService -}}
    {{- if and $originalServes (or (lt $own $least) (gt $own $most)) -}}
      {{- $problem := printf "has %d replicas, which is not one zone's share of %d" $own $total -}}
      {{- $fix := printf "Set its own replica count to %d, or change replicas." $most -}}
      {{- include "copies.refuse" (dict "root" .root "problem" $problem "fix" $fix) -}}
    {{- end -}}
  {{- end -}}

  {{- $rest := ternary (sub $total $own) $total $originalServes -}}
  {{- $counts := dict -}}
  {{- range $index, $zone := $serving -}}
    {{- $extra := ternary 1 0 (lt $index (mod $rest (len $serving))) -}}
    {{- $_ := set $counts $zone (add (div $rest (len $serving)) $extra) -}}
  {{- end -}}
  {{- toJson $counts -}}
{{- end -}}
