{{/* Each template takes a dict of "root" (the chart's context) and "original" (the live Deployment). */}}

{{/* Stops the release. Also takes "problem" and "fix". */}}
{{- define "copies.refuse" -}}
  {{- $name := printf "%s/%s" .root.Release.Namespace .root.Values.deployment -}}
  {{- fail (printf "%s: Deployment %s %s. %s" .root.Values.construct $name .problem .fix) -}}
{{- end -}}

{{- define "copies.checkExists" -}}
  {{- if not .original -}}
    {{- $names := list -}}
    {{- range (lookup "apps/v1" "Deployment" .root.Release.Namespace "").items -}}
      {{- $names = append $names .metadata.name -}}
    {{- end -}}
    {{- $problem := printf "does not exist (the namespace has: %s)" (join ", " $names | default "none") -}}
    {{- $fix := "Set namespace and deployment to an existing one, and make revision or dependsOn refer to the resource that creates it." -}}
    {{- include "copies.refuse" (dict "root" .root "problem" $problem "fix" $fix) -}}
  {{- end -}}
{{- end -}}

{{- define "copies.checkPinned" -}}
  {{- $values := .root.Values -}}
  {{- $pod := .original.spec.template.metadata -}}
  {{- $wanted := (get $values.zones $values.originalZone).podLabels -}}
  {{- $found := pick ($pod.labels | default dict) $values.zoneLabel $values.profileLabel -}}
  {{- if ne (toJson $found) (toJson $wanted) -}}
    {{- $problem := printf "is not pinned to %s: its pods need the labels %s and have %s" $values.originalZone (toJson $wanted) (toJson $found) -}}
    {{- $fix := printf "Set its podLabels to profiles.podLabels('%s', '%s'), or set zone to the one that it is pinned to." $values.originalZone .root.Release.Namespace -}}
    {{- include "copies.refuse" (dict "root" .root "problem" $problem "fix" $fix) -}}
  {{- end -}}
  {{- if eq (get ($pod.annotations | default dict) "eks.amazonaws.com/compute-type") "ec2" -}}
    {{- $problem := "keeps its pods off Fargate with the annotation eks.amazonaws.com/compute-type: ec2" -}}
    {{- include "copies.refuse" (dict "root" .root "problem" $problem "fix" "Remove the annotation.") -}}
  {{- end -}}
{{- end -}}

{{/* A chart that selects by its podLabels does so in its Service and budget too, which would then miss the copies. */}}
{{- define "copies.checkSelector" -}}
  {{- $selector := .original.spec.selector -}}
  {{- $keys := keys ($selector.matchLabels | default dict) -}}
  {{- range $selector.matchExpressions -}}
    {{- $keys = append $keys .key -}}
  {{- end -}}
  {{- range list .root.Values.zoneLabel .root.Values.profileLabel -}}
    {{- if has . $keys -}}
      {{- $problem := printf "has the label %s in its selector, which can never change and would not match the copies" . -}}
      {{- $fix := "Set the labels through a value that reaches only the pod template, or with a post-renderer, and create the Deployment again." -}}
      {{- include "copies.refuse" (dict "root" $.root "problem" $problem "fix" $fix) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}

{{/* Fargate checks node rules against the profile that it has already chosen, so such a copy would stay Pending. */}}
{{- define "copies.checkNodeRules" -}}
  {{- $pod := .original.spec.template.spec -}}
  {{- $zoneKeys := list "topology.kubernetes.io/zone" "failure-domain.beta.kubernetes.io/zone" -}}
  {{- $terms := dig "affinity" "nodeAffinity" "requiredDuringSchedulingIgnoredDuringExecution" "nodeSelectorTerms" (list dict) $pod -}}
  {{- range $zone, $settings := omit .root.Values.zones .root.Values.originalZone -}}
    {{- $allowed := false -}}
    {{- range $terms -}}
      {{- $matches := true -}}
      {{- range .matchExpressions -}}
        {{- $listed := has $zone (.values | default list) -}}
        {{- $excludes := or (and (eq .operator "In") (not $listed)) (and (eq .operator "NotIn") $listed) -}}
        {{- if and (has .key $zoneKeys) $excludes -}}{{- $matches = false -}}{{- end -}}
      {{- end -}}
      {{- $allowed = or $allowed $matches -}}
    {{- end -}}
    {{- range $key, $value := $pod.nodeSelector -}}
      {{- if and (has $key $zoneKeys) (ne $value $zone) -}}{{- $allowed = false -}}{{- end -}}
    {{- end -}}
    {{- if and $settings.inService (not $allowed) -}}
      {{- $problem := printf "has a nodeSelector or node affinity that rules out %s" $zone -}}
      {{- $fix := "Remove the zone from those rules: the pod labels decide it." -}}
      {{- include "copies.refuse" (dict "root" $.root "problem" $problem "fix" $fix) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}

{{- define "copies.checkSafeToCopy" -}}
  {{- $override := "Set assumeSafeToCopy if several of its pods can run at once." -}}
  {{- if eq (dig "strategy" "type" "" .original.spec) "Recreate" -}}
    {{- $problem := "uses the Recreate strategy, so it may be meant to run alone" -}}
    {{- include "copies.refuse" (dict "root" .root "problem" $problem "fix" $override) -}}
  {{- end -}}
  {{- range .original.spec.template.spec.containers -}}
    {{- $words := concat (.command | default list) (.args | default list) | join " " -}}
    {{- with regexFind "(?i)--?(enable-?)?leader-?elect(ion)?=(false|f|0)\\b" $words -}}
      {{- $problem := printf "runs with %s, so every copy would act as the leader" . -}}
      {{- $fix := printf "Turn leader election on. %s" $override -}}
      {{- include "copies.refuse" (dict "root" $.root "problem" $problem "fix" $fix) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
