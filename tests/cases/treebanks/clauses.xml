<?xml version="1.0" encoding="UTF-8"?>
<article lng="es">
  <sentence>
    <sn func="suj" arg="arg0" tem="cau">
      <spec><d wd="La" lem="el" pos="da0fs0"/></spec>
      <grup.nom><n wd="niña" lem="niña" pos="ncfs000"/></grup.nom>
    </sn>
    <neg func="mod"><r wd="no" lem="no" pos="rn"/></neg>
    <grup.verb>
      <v wd="ha" lem="haber" pos="vaip3s0"/>
      <v wd="roto" lem="romper" pos="vmp00sm" lss="A11.transitive-causative"/>
    </grup.verb>
    <sn func="cd" arg="arg1" tem="tem">
      <spec><d wd="el" lem="el" pos="da0ms0"/></spec>
      <grup.nom><n wd="jarrón" lem="jarrón" postype="common" gen="m" num="s"/></grup.nom>
    </sn>
    <sp func="cc" arg="argM" tem="loc">
      <prep><s wd="en" lem="en" pos="sps00"/></prep>
      <sn>
        <spec><d wd="la" lem="el" pos="da0fs0"/></spec>
        <grup.nom><n wd="cocina" lem="cocina" pos="ncfs000"/></grup.nom>
      </sn>
    </sp>
    <f wd="." lem="." pos="fp"/>
  </sentence>
  <sentence>
    <sn func="suj" arg="arg0" tem="agt" elliptic="yes"/>
    <grup.verb><v wd="Dijo" lem="decir" pos="vmis3s0" lss="A34.ditransitive-patient-theme"/></grup.verb>
    <S func="cd" arg="arg1" tem="pat">
      <conj><c wd="que" lem="que" pos="cs"/></conj>
      <sn func="suj" arg="arg1" tem="tem">
        <spec><d wd="la" lem="el" pos="da0fs0"/></spec>
        <grup.nom><n wd="sopa" lem="sopa" pos="ncfs000"/></grup.nom>
      </sn>
      <grup.verb><v wd="está" lem="estar" pos="vmip3s0" lss="C21.state-attributive"/></grup.verb>
      <sa func="atr" arg="arg2" tem="atr"><grup.a><a wd="fría" lem="frío" pos="aq0fs0"/></grup.a></sa>
    </S>
    <f wd="." lem="." pos="fp"/>
  </sentence>
  <sentence>
    <sn func="suj" arg="arg0" tem="agt">
      <grup.nom><n wd="Luis" lem="Luis" pos="np00000"/></grup.nom>
    </sn>
    <grup.verb><v wd="cree" lem="creer" pos="vmip3s0" lss="A21.transitive-agentive-patient"/></grup.verb>
    <S func="cd" arg="arg1" tem="pat">
      <conj><c wd="que" lem="que" pos="cs"/></conj>
      <sn func="suj" arg="arg0" tem="agt">
        <spec><d wd="los" lem="el" pos="da0mp0"/></spec>
        <grup.nom><n wd="vecinos" lem="vecino" pos="ncmp000"/></grup.nom>
      </sn>
      <grup.verb>
        <v wd="pudieron" lem="poder" pos="vmis3p0"/>
        <infinitiu><v wd="comer" lem="comer" pos="vmn0000" lss="A21.transitive-agentive-patient"/></infinitiu>
      </grup.verb>
      <sn func="cd" arg="arg1" tem="pat"><grup.nom><n wd="pan" lem="pan" pos="ncms000"/></grup.nom></sn>
      <sadv func="cc" arg="argM" tem="tmp"><grup.adv><r wd="ayer" lem="ayer" pos="rg"/></grup.adv></sadv>
    </S>
    <f wd="." lem="." pos="fp"/>
  </sentence>
</article>
