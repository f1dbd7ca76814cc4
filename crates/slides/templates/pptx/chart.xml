<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{%- from "parts.xml" import fill %}
{%- set count = names | length %}
{%- macro shows(value) %}<c:showLegendKey val="0"/><c:showVal val="{{ value }}"/><c:showCatName val="0"/><c:showSerName val="0"/><c:showPercent val="0"/><c:showBubbleSize val="0"/>{% endmacro %}
{%- macro type(is_bold) %}<c:txPr><a:bodyPr{% if is_bold %} wrap="none"{% else %} rot="0" vert="horz"{% endif %}/><a:lstStyle/><a:p><a:pPr><a:defRPr sz="{{ size }}" b="{{ is_bold }}">{{ fill(ink) }}</a:defRPr></a:pPr><a:endParaRPr lang="en-GB"/></a:p></c:txPr>{% endmacro %}
{%- macro values(it) %}
<c:cat><c:strRef><c:f>Sheet1!$A$2:$A${{ count + 1 }}</c:f><c:strCache><c:ptCount val="{{ count }}"/>{% for name in names %}<c:pt idx="{{ loop.index0 }}"><c:v>{{ name }}</c:v></c:pt>{% endfor %}</c:strCache></c:strRef></c:cat>
<c:val><c:numRef><c:f>Sheet1!${{ it.column }}$2:${{ it.column }}${{ count + 1 }}</c:f><c:numCache><c:formatCode>General</c:formatCode><c:ptCount val="{{ count }}"/>
{%- for value in it.values %}{% if value is not none %}<c:pt idx="{{ loop.index0 }}"><c:v>{{ value }}</c:v></c:pt>{% endif %}{% endfor %}</c:numCache></c:numRef></c:val>
{%- endmacro %}
<c:chartSpace xmlns:c="http://schemas.openxmlformats.org/drawingml/2006/chart" xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships">
<c:roundedCorners val="0"/>
<c:chart><c:autoTitleDeleted val="1"/><c:plotArea><c:layout/>
<c:barChart><c:barDir val="{{ "col" if is_upright else "bar" }}"/><c:grouping val="{{ "stacked" if is_bridge else "clustered" }}"/><c:varyColors val="0"/>
{%- for it in series %}
<c:ser><c:idx val="{{ loop.index0 }}"/><c:order val="{{ loop.index0 }}"/>
<c:tx><c:strRef><c:f>Sheet1!${{ it.column }}$1</c:f><c:strCache><c:ptCount val="1"/><c:pt idx="0"><c:v>{{ it.name }}</c:v></c:pt></c:strCache></c:strRef></c:tx>
<c:spPr>{{ fill(it.colour) }}<a:ln><a:noFill/></a:ln></c:spPr><c:invertIfNegative val="0"/>
{%- for at in paler %}<c:dPt><c:idx val="{{ at }}"/><c:invertIfNegative val="0"/><c:bubble3D val="0"/><c:spPr>{{ fill(soft) }}</c:spPr></c:dPt>{% endfor %}
{%- if it.format %}<c:dLbls><c:numFmt formatCode="{{ it.format }}" sourceLinked="0"/><c:spPr><a:noFill/></c:spPr>{{ type(1) }}<c:dLblPos val="{{ it.label_place }}"/>{{ shows(1) }}</c:dLbls>{% endif %}
{{- values(it) }}
</c:ser>
{%- endfor %}
<c:gapWidth val="55"/><c:overlap val="{{ 100 if is_bridge else -4 }}"/><c:axId val="1"/><c:axId val="2"/></c:barChart>
<c:catAx><c:axId val="1"/><c:scaling><c:orientation val="{{ "minMax" if is_upright else "maxMin" }}"/></c:scaling><c:delete val="0"/>
<c:axPos val="{{ "b" if is_upright else "l" }}"/><c:majorTickMark val="none"/><c:minorTickMark val="none"/><c:tickLblPos val="low"/>
<c:spPr><a:ln w="9525">{{ fill(quiet) }}</a:ln></c:spPr>{{ type(0) }}<c:crossAx val="2"/><c:crosses val="autoZero"/></c:catAx>
<c:valAx><c:axId val="2"/><c:scaling><c:orientation val="minMax"/>{% if ceiling %}<c:max val="{{ ceiling }}"/>{% endif %}<c:min val="{{ floor }}"/></c:scaling><c:delete val="1"/>
<c:axPos val="{{ "l" if is_upright else "b" }}"/><c:crossAx val="1"/><c:crosses val="autoZero"/><c:crossBetween val="between"/></c:valAx>
<c:spPr><a:noFill/></c:spPr></c:plotArea>
{%- if series | length > 1 and not is_bridge %}<c:legend><c:legendPos val="t"/><c:overlay val="0"/>{{ type(0) }}</c:legend>{% endif %}
<c:plotVisOnly val="1"/><c:dispBlanksAs val="gap"/></c:chart>
<c:spPr><a:noFill/><a:ln><a:noFill/></a:ln></c:spPr>
<c:externalData r:id="{{ link }}"><c:autoUpdate val="0"/></c:externalData>
</c:chartSpace>
