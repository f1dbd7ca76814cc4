<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
{%- for link in links %}
<Relationship Id="rId{{ loop.index }}" Type="{{ link.kind | safe }}" Target="{{ link.target | safe }}"/>
{%- endfor %}
</Relationships>
