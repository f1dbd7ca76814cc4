<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<id>urn:briefwire:digest:{{ id }}</id>
<title>Briefwire: your watchlist</title>
<updated>{{ updated }}</updated>
<author><name>Briefwire</name></author>
<link href="{{ link }}"/>
{%- for it in entries %}
<entry>
<id>urn:briefwire:change:{{ it.id }}</id>
<title>{{ it.company }}. {{ it.summary }}</title>
<updated>{{ it.at }}</updated>
<link href="{{ it.link }}"/>
<category term="{{ it.label }}"/>
<content type="text">{% if it.why %}Why it matters, in a model's judgement: {{ it.why }}
{% endif %}{% for side in it.sides %}{{ side.name }}: “{{ side.quote }}” ({{ side.source }}{% if side.date %}, {{ side.date }}{% endif %})
{% endfor %}</content>
</entry>
{%- endfor %}
</feed>
