<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<c:chartSpace xmlns:c="http://schemas.openxmlformats.org/drawingml/2006/chart" xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main">
{%- set shows %}<c:dLblPos val="outEnd"/><c:showLegendKey val="0"/><c:showVal val="1"/><c:showCatName val="0"/><c:showSerName val="0"/><c:showPercent val="0"/><c:showBubbleSize val="0"/>{% endset %}
<c:roundedCorners val="0"/>
<c:chart>
<c:autoTitleDeleted val="1"/>
<c:plotArea>
<c:barChart>
<c:barDir val="{{ 'col' if chart.upright else 'bar' }}"/><c:grouping val="clustered"/><c:varyColors val="0"/>
{%- for name in chart.series %}{% set series = loop.index0 %}
<c:ser>
<c:idx val="{{ series }}"/><c:order val="{{ series }}"/>
<c:tx><c:v>{{ name }}</c:v></c:tx>
<c:spPr><a:solidFill><a:srgbClr val="{{ accent }}">{% if series %}<a:alpha val="45000"/>{% endif %}</a:srgbClr></a:solidFill></c:spPr>
<c:invertIfNegative val="0"/>
<c:dLbls>
{%- for group in chart.groups %}{% if group.points[series] %}
<c:dLbl><c:idx val="{{ loop.index0 }}"/><c:tx><c:rich><a:bodyPr wrap="none"/><a:p><a:r><a:rPr lang="en-GB" sz="900"/><a:t>{{ group.points[series].label }}</a:t></a:r></a:p></c:rich></c:tx>{{ shows }}</c:dLbl>
{%- endif %}{% endfor %}
{{ shows }}
</c:dLbls>
<c:cat><c:strLit><c:ptCount val="{{ chart.groups | length }}"/>
{%- for group in chart.groups %}<c:pt idx="{{ loop.index0 }}"><c:v>{{ group.name }}</c:v></c:pt>{% endfor -%}
</c:strLit></c:cat>
<c:val><c:numLit><c:formatCode>General</c:formatCode><c:ptCount val="{{ chart.groups | length }}"/>
{%- for group in chart.groups %}{% if group.points[series] %}<c:pt idx="{{ loop.index0 }}"><c:v>{{ group.points[series].value }}</c:v></c:pt>{% endif %}{% endfor -%}
</c:numLit></c:val>
</c:ser>
{%- endfor %}
<c:gapWidth val="{{ 130 if chart.upright else 50 }}"/><c:overlap val="-8"/>
<c:axId val="1"/><c:axId val="2"/>
</c:barChart>
<c:catAx>
<c:axId val="1"/><c:scaling><c:orientation val="{{ 'minMax' if chart.upright else 'maxMin' }}"/></c:scaling><c:delete val="0"/>
<c:axPos val="{{ 'b' if chart.upright else 'l' }}"/><c:majorTickMark val="none"/><c:minorTickMark val="none"/><c:tickLblPos val="low"/>
<c:spPr><a:ln w="6350"><a:solidFill><a:srgbClr val="59626D"/></a:solidFill></a:ln></c:spPr>
<c:crossAx val="2"/><c:crosses val="autoZero"/>
</c:catAx>
<c:valAx>
{%- set room = 0.16 * (chart.high - chart.low) %}
<c:axId val="2"/><c:scaling><c:orientation val="minMax"/><c:max val="{{ chart.high + room }}"/><c:min val="{{ chart.low - room if chart.low < 0 else 0 }}"/></c:scaling><c:delete val="1"/>
<c:axPos val="{{ 'l' if chart.upright else 'b' }}"/><c:crossAx val="1"/><c:crosses val="autoZero"/><c:crossBetween val="between"/>
</c:valAx>
</c:plotArea>
{%- if chart.series | length > 1 %}
<c:legend><c:legendPos val="r"/><c:overlay val="0"/></c:legend>
{%- endif %}
<c:plotVisOnly val="1"/><c:dispBlanksAs val="gap"/>
</c:chart>
<c:spPr><a:noFill/><a:ln><a:noFill/></a:ln></c:spPr>
<c:txPr><a:bodyPr/><a:p><a:pPr><a:defRPr sz="900"><a:latin typeface="{{ font }}"/></a:defRPr></a:pPr><a:endParaRPr lang="en-GB"/></a:p></c:txPr>
</c:chartSpace>
