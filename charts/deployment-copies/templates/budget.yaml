{{- $original := lookup "apps/v1" "Deployment" .Release.Namespace .Values.deployment -}}
{{- if and $original .Values.disruptionBudget.enabled -}}
  {{- range $budget := (lookup "policy/v1" "PodDisruptionBudget" .Release.Namespace "").items -}}
    {{- /* An empty selector takes every pod, and an absent one takes none. */ -}}
    {{- if and (ne $budget.metadata.name $.Release.Name) (hasKey $budget.spec "selector") -}}
      {{- range $.Values.zones -}}
        {{- $labels := merge dict .podLabels $original.spec.template.metadata.labels -}}
        {{- if include "copies.selects" (dict "selector" $budget.spec.selector "labels" $labels) -}}
          {{- $problem := printf "is already covered by the budget %s, and a pod under two cannot be evicted" $budget.metadata.name -}}
          {{- include "copies.refuse" (dict "root" $ "problem" $problem "fix" "Remove disruptionBudget, or that budget.") -}}
        {{- end -}}
      {{- end -}}
    {{- end -}}
  {{- end -}}
  {{- $limit := pick .Values.disruptionBudget "maxUnavailable" "minAvailable" | default (dict "maxUnavailable" 1) -}}
  {{- $pods := int $original.spec.replicas -}}
  {{- range include "copies.replicas" (dict "root" $ "original" $original) | fromJson -}}
    {{- $pods = add $pods (int .) -}}
  {{- end -}}
  {{- $minimum := toString (get $limit "minAvailable") -}}
  {{- $kept := trimSuffix "%" $minimum | atoi -}}
  {{- if hasSuffix "%" $minimum -}}
    {{- $kept = div (add (mul $kept $pods) 99) 100 -}}
  {{- end -}}
  {{- if and $kept (ge (int $kept) (int $pods)) -}}
    {{- $problem := printf "has %d pods with its copies, so minAvailable %s would block every eviction" (int $pods) $minimum -}}
    {{- include "copies.refuse" (dict "root" $ "problem" $problem "fix" "Use maxUnavailable: 1.") -}}
  {{- end -}}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ .Release.Name | quote }}
  namespace: {{ .Release.Namespace | quote }}
spec: {{ toJson (set $limit "selector" $original.spec.selector) }}
{{- end }}
