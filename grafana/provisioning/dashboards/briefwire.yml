apiVersion: 1
providers:
  - name: Briefwire
    folder: Briefwire
    type: file
    options:
      path: /etc/briefwire/dashboards
