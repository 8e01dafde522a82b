# For GKE's own Gateway classes, on top of the managed overlay.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources:
  - policies.yaml

patches:
  # GKE refuses a route that has timeouts. policies.yaml sets them instead.
  - target: {kind: HTTPRoute, name: gateway|mlflow}
    patch: |-
      - {op: remove, path: /spec/rules/0/timeouts}
  - target: {kind: HTTPRoute, name: gateway}
    patch: |-
      - {op: remove, path: /spec/rules/1/timeouts}
  # Where Google's global load balancers and all its health checks come from.
  - target: {kind: NetworkPolicy, name: load-balancer}
    patch: |-
      - {op: add, path: /spec/ingress/0/from/-, value: {ipBlock: {cidr: 35.191.0.0/16}}}
      - {op: add, path: /spec/ingress/0/from/-, value: {ipBlock: {cidr: 130.211.0.0/22}}}
  # Google's load balancer may send a stopping pod new requests for a minute.
  - target: {kind: Deployment, name: gateway}
    patch: |-
      - {op: replace, path: /spec/template/spec/containers/0/lifecycle/preStop/exec/command, value: [sleep, "70"]}
      - {op: replace, path: /spec/template/spec/terminationGracePeriodSeconds, value: 100}
  # It adds its own address to X-Forwarded-For, after the client's.
  - patch: |-
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: gateway}
      spec:
        template:
          spec:
            containers:
              - name: main
                env: [{name: EVIDESK_PROXIES, value: "2"}]
