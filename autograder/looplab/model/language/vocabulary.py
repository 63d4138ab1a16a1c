"""The senses of words, as "English | Spanish", folded. An underscore joins an idiom's words.

A word that is not here stands for its own stem, so a tool brings its own vocabulary.
"""

# Words that change nothing in a request, by the part that they play in it.
SMALL = {
    "@article": "the a an some any this my our your 's | el la los las un una unos unas este esta "
    "ese esa mi mis tu nuestro",
    "@joint": ", ; . ? ! & and then also as_well_as after_that what_about how_about | y e luego "
    "despues tambien ademas",
    "@from": "from | de del desde",
    "@to": "to into onto | a al hacia",
    "@in": "in at near | en cerca_de",
    "@of": "of for on about with by between as using than per | para por con sobre entre acerca_de",
    "@polite": "please pls just now hey can_you could_you would_you will_you can_i_get i_want "
    "i_need i_would_like i_'d_like i_'d_love i_want_to i_need_to let_'s help_me go_ahead_and "
    "use_the_tool use_the_calculator | usa_la_calculadora por_favor porfa porfis oye ahora puedes "
    "podrias puede podria quiero quisiera queria necesito me_gustaria me ayudame_a",
    "@ask": "what which how whats what_'s how_much how_many check_if check_whether tell_me_if "
    "know_if do_you_know i_wonder should_i_take should_i_bring do_i_need what_can_i how_big "
    "how_large | que_puedo que q cual cuales como cuanto cuanta cuantos cuantas que_tal dime_si "
    "sabes saber_si comprueba_si verifica_si",
    "@be": "is are am 's 'm 're do does has have is_there are_there | es son esta estan hay hace "
    "tiene tienen tienes",
    "@get": "get gets tell show give check look look_up find find_out fetch see know list return "
    "returns describe estimate determine validate identify recommend suggest pull_up display "
    "retrieve compare calculate calc compute work_out solve evaluate extract | estima determina "
    "valida halla recomienda sugiere indica informa dice mira saca pasame como_se_llama dime dame "
    "decir decirme dar darme muestra mostrar ver saber consulta consultar revisa comprueba "
    "verifica obtiene obten devuelve lista compara calcula calcular resuelve extrae",
    "@it": "it that them the_result the_answer those | eso lo el_resultado",
    "@filler": "me us you like right_now rn currently current today exactly quickly immediately "
    "again both given value equal equals = ( ) : - at_the_moment outside thanks thank_you yet "
    "already still latest really actually quick approximately evenly equally here doing lately try "
    "new info information details | ultimo ultima ultimos ultimas ahorita nuevo nueva informacion "
    "detalles ya todavia aun exactamente aproximadamente aqui le les nos se actual actualmente "
    "ahora_mismo hoy en_este_momento ambos ambas dado dada valor da das dices gracias",
}
# Words that change a request, and so are never part of a value unless it is quoted.
GUARDED = {
    "@not": "not no never don't dont doesn't isn't won't can't nothing neither nor without except "
    "instead nevermind | no ni nunca jamas nada sin excepto salvo tampoco",
    "@unless": "if unless only but or maybe whether until because why was were did will would "
    "should could can might how_do_i how_can_i how_to all every each other another same twice half "
    "something anything someone best worst good real usual him her they he she last next before "
    "after later yesterday ago | si solo pero o u quizas aunque porque por_que fue era sera hara "
    "deberia debo puedo como_se todo todos todas cada otro otra mismo mitad algo alguien mejor "
    "peor ella ellos antes ayer pasado pasada proximo proxima",
    "@when": "morning afternoon evening night weekend summer winter spring autumn general | tarde "
    "noche fin_de_semana verano invierno primavera otono",
    "@most": "max maximum highest under below less cheaper up_to at_most within budget | maximo "
    "maxima menos hasta presupuesto",
    "@least": "min minimum lowest over above more at_least | minimo minima mas al_menos",
    "@me": "i we | yo soy estoy tengo vivo voy me_gusta me_gustan me_encanta prefiero",
    "@its": "its their | su sus",
    "@there": "there over_there that_city | por_alla por_ahi alli ahi alla esa_ciudad",
}
MATH = {
    "plus": "plus | mas",
    "minus": "minus | menos",
    "times": "times x × multiplied_by | por multiplicado_por multiplicada_por",
    "over": "over divided_by ÷ | entre dividido dividido_entre dividido_por dividida_entre "
    "dividida_por dividido_por_el",
    "power": "^ power pow to_the_power_of raised_to raised_to_the_power_of | potencia elevado_a "
    "elevado_a_la elevado_a_la_potencia",
    "mod": "mod modulo |",
    "add": "add addition sum total combined together altogether add_up | suma sumar sumada juntos "
    "juntas combinada",
    "subtract": "subtract subtraction | resta restar",
    "difference": "difference how_many_more | diferencia",
    "multiply": "multiply multiplication product | multiplica multiplicar producto",
    "divide": "divide split division ratio quotient how_many_times | dividir reparte cociente "
    "cuantas_veces",
    "average": "average mean | promedio media",
    "percent": "% percent percentage per_cent pct | por_ciento porcentaje",
    "half": "half halve | mitad",
    "third": "third | tercio",
    "quarter": "quarter | cuarto",
    "double": "double doubled twice | doble duplica",
    "triple": "triple tripled | triplica",
    "square": "square squared | cuadrado al_cuadrado elevado_al_cuadrado",
    "cube": "cube cubed | cubo al_cubo elevado_al_cubo",
    "root": "square_root sqrt √ | raiz_cuadrada",
}
TOPICS = {
    "weather": "weather forecast temperature rain raining rainy sunny snow conditions snowing "
    "cloudy wind windy hot cold warm warmer hotter colder cooler umbrella coat jacket like_outside "
    "how_many_degrees | cuantos_grados tiempo clima pronostico temperatura llueve lloviendo nieva "
    "nevando viento nublado soleado hace_sol abrigo calor frio fria calido paraguas",
    "population": "population inhabitants residents populous how_many_people people_live "
    "how_many_people_live more_people | poblacion habitantes poblado cuanta_gente mas_gente "
    "cuanta_gente_vive cuantas_personas cuantas_personas_viven",
    "gdp": "gdp gross_domestic_product | pib producto_interno_bruto producto_interior_bruto",
    "capital": "capital capital_city |",
    "per_head": "gdp_per_head gdp_per_capita gdp_per_person per_capita_gdp | pib_per_capita "
    "pib_por_habitante pib_por_persona",
}
CURRENCIES = {
    "USD": "usd $ dollar us_dollars bucks | dolar",
    "EUR": "eur € euro |",
    "GBP": "gbp £ pound | libra",
    "JPY": "jpy yen |",
    "MXN": "mxn mexican_pesos | pesos_mexicanos",
}
# Each unit, and what it measures.
UNITS = {
    ("kg", "weight"): "kg kilo kilogram | kilogramo",
    ("lb", "weight"): "lb pound | libra",
    ("gram", "weight"): "g gram | gramo",
    ("metre", "length"): "m metre meter | metro",
    ("cm", "length"): "cm centimetre centimeter | centimetro",
    ("km", "length"): "km kilometre kilometer | kilometro",
    ("mile", "length"): "mile | milla",
    ("foot", "length"): "ft foot feet | pie",
    ("ml", "volume"): "ml millilitre milliliter | mililitro",
    ("inch", "length"): "inch | pulgada",
    ("second", "duration"): "second sec | segundo",
    ("minute", "duration"): "minute min | minuto",
    ("hour", "duration"): "hour | hora",
    ("day", "duration"): "day | dia",
    ("celsius", "degrees"): "celsius c °c centigrade | centigrados",
    ("fahrenheit", "degrees"): "fahrenheit f °f |",
}
# What a field may hold. The first that its name has decides, and failing that its description.
ROLES = {
    "email": "email mail e-mail | correo correo_electronico",
    "phone": "phone telephone mobile | telefono celular movil",
    "currency": "currency | moneda divisa",
    "language": "language lang | idioma lengua",
    "unit": "unit | unidad",
    "date": "date day when | fecha dia cuando",
    "time": "time clock when | hora cuando",
    "symbol": "ticker symbol | simbolo",
    "path": "path file filename url | ruta archivo fichero",
    "code": "id code reference number isbn sku | codigo numero",
    "place": "city town country location place destination origin where | ciudad pais lugar "
    "ubicacion destino origen donde",
    "person": "recipient payee person user author customer contact who student employee artist | "
    "destinatario persona usuario beneficiario autor cliente contacto quien alumno estudiante "
    "empleado",
    "title": "title | titulo",
    "prose": "text message body content note task todo to-do fact memory subject reason phrase "
    "sentence string reminder summary answer description | texto mensaje cuerpo contenido nota "
    "tarea asunto motivo frase recordatorio resumen respuesta",
}
# Verbs that only find something out. A tool with another verb may change something.
HARMLESS = {
    "search": "search look_up lookup find find_out research investigate retrieve wiki wikipedia "
    "google tell_me_about | busca buscar busqueda investiga averigua encuentra hablame_de",
    "convert": "convert exchange change | convierte convertir pasa cambia",
    "translate": "translate how_do_you_say how_do_i_say | traduce traducir como_se_dice",
    "count": "count how_many quantity qty n num number | cuenta contar cuantos cuantas cantidad",
    "define": "define definition meaning mean | significa significado definicion",
    "generate": "generate pick choose make create | genera elige escoge crea haz",
    "read": "read open contents | lee leer abre abrir",
    "status": "status state track tracking where when update shipped delivered arrived ready | "
    "estado rastrea cuando donde como_va listo entregado",
}
EFFECTS = {
    "pay": "pay payment transfer wire send | deposita paga pagar pago transfiere transferir envia "
    "enviar manda",
    "send": "send | envia enviar manda mandar",
    "book": "book reserve | reserva reservar",
    "save": "save store remember add put create make set write schedule start log record register "
    "| registra mete inicia guarda guardar anota apunta recuerda anade anadir agrega agregar pon "
    "poner crea crear programa agenda",
    "delete": "delete remove erase | borra borrar elimina eliminar quita",
    "change": "change update modify edit | cambia actualiza modifica edita",
    "refund": "refund return | reembolsa devolver",
    "open": "open check_in check_out | abre abrir",
    "cancel": "cancel | cancela anula",
    "roll": "roll throw flip toss | lanza lanzar tira tirar",
}
OTHERS = {
    "math": "math maths arithmetic calculator expression expr formula | calculadora aritmetica "
    "matematica expresion operacion",
    "query": "query q question topic term keyword request instruction | consulta pregunta tema "
    "peticion solicitud",
    "agent": "agent subagent specialist expert assistant delegate | agente especialista experto",
    "money": "price cost amount budget fee bill worth trading how_much money | precio costo coste "
    "importe monto cantidad cuesta vale cuenta dinero cuanto cotiza cotizacion",
    "weight": "weight weigh | peso pesa",
    "length": "length height tall long distance far character | caracteres largo altura estatura "
    "mido mide distancia",
    "duration": "duration long | duracion",
    "degrees": "degrees ° temperature | grados temperatura",
    "people": "people person guest adult party | persona comensales invitados",
    "age": "age aged old years | edad anos",
    "name": "name named called titled | como_se_llama nombre llama llamo llamado llamada",
    "kind": "category kind type | categoria tipo",
    "on": "turn_on switch_on enable enabled | enciende encender prende activa encendido",
    "off": "off turn_off switch_off disable | apaga apagar desactiva",
    "word": "word | palabra",
    "percent": "rate tip discount | tasa propina descuento",
    "compare": "than compare warmer hotter colder cooler larger bigger higher lower smaller | "
    "compara grande mayor",
    "like": "like love enjoy prefer favourite favorite hobby hobbies | me_gusta me_gustan "
    "me_encanta prefiero favorito favorita aficiones",
    "home": "live home | vivo vive",
    "positive": "positive great good excellent wonderful love | positivo genial excelente bueno",
    "negative": "negative bad awful terrible hate horrible | negativo malo mala odio",
    "saying": "saying that_says | diciendo diciendole diciendo_que diciendole_que que_diga "
    "que_dice",
    "hello": "hello hi hey greet say_hello say_hi good_morning good_afternoon good_evening | hola "
    "saluda buenas buenos_dias buenas_tardes buenas_noches",
    "how_are_you": "how_are_you how_are_you_doing | como_estas que_tal",
    "identity": "who_are_you what_is_your_name what_'s_your_name what_are_you what_can_you_do | "
    "quien_eres como_te_llamas que_eres que_puedes_hacer",
    "thanks": "thanks thank_you thanks_a_lot thank_you_very_much | gracias muchas_gracias",
    "goodbye": "bye goodbye see_you | adios hasta_luego chao",
    "joke": "joke | chiste cuentame_un_chiste",
    "@or": "or | o",
    "@question": "where who when why did was will can should how_do_i how_can_i | donde quien "
    "quienes cuando por_que como_se como_se_llama puedo",
    "a_date": "today | hoy",
    "tool": "tool | herramienta",
}
# Everyday words that mean the same, so that a question need not be in its tool's language.
SYNONYMS = """
order purchase | pedido orden compra; stock share available inventory left | accion existencias
disponible queda inventario; dice die | dado; side sided | cara lado; coin | moneda; son | hijo;
flight fly plane | vuelo volar avion; train | tren; ticket | boleto billete entrada; room |
habitacion sala; table | mesa; recipe cook dish | receta cocinar plato; food meal | comida alimento;
movie film | pelicula peli; song music | cancion musica; play put_on listen | reproduce pon escucha;
volume | volumen; book novel | libro; writer author wrote written | autor escribio; light lamp | luz
luces; door | puerta; timer countdown | temporizador cronometro; alarm wake | alarma despertador
despierta; remind reminder | recuerda recordatorio avisa; meeting event appointment | reunion evento
cita; task todo to-do list | tarea pendiente lista; shopping cart basket | compra carrito cesta;
news headline | noticia titular; balance | saldo; account | cuenta; invoice | factura; tax vat |
impuesto iva; refund | reembolso reembolsa; loan | prestamo; shipping ship delivery | envio entrega;
package parcel | paquete; shop store | tienda; rating score grade rated | puntuacion nota
calificacion valoracion; password | contrasena clave; random | aleatorio azar; reverse backwards |
invierte al_reves; letter character char | letra caracter caracteres; width wide | ancho de_ancho;
height tall high | alto de_alto altura; distance far how_far | distancia lejos; nights | noches;
activity things_to_do tour what_can_i_do | actividad plan que_hacer para_hacer que_puedo_hacer
puede_hacer; heating thermostat | calefaccion termostato; expense spend | gasto; price cost | precio
cuesta vale; warehouse | almacen; bus | autobus; car | coche auto; sunrise | amanecer; sunset |
atardecer; air | aire; quality | calidad; speed | velocidad; size | tamano; plant | planta; water |
agua; dog | perro; street | calle; score result the_result | el_resultado resultado marcador;
schedule timetable | horario; salary | sueldo; fuel petrol | gasolina; steps | pasos; radius |
radio; year | ano; leap | bisiesto; birthday | cumpleanos; holiday | festivo feriado; week | semana;
month | mes; bmi body_mass_index | imc indice_de_masa_corporal; address | direccion; employee |
empleado; team | equipo; match game | partido; course class | asignatura materia curso
"""
SCALES = {"k": 3, "thousand": 3, "mil": 3, "million": 6, "millon": 6, "millones": 6}
SCALES |= {"billion": 9, "trillion": 12, "billon": 12, "billones": 12}
MONTHS = (
    "january|february|march|april|may|june|july|august|september|october|november|december|enero|"
    "febrero|marzo|abril|mayo|junio|julio|agosto|septiembre|octubre|noviembre|diciembre"
)
DAYS = (
    "tomorrow|tonight|(?:mon|tues|wednes|thurs|fri|satur|sun)day|ma[nñ]ana|lunes|martes|"
    "mi[eé]rcoles|jueves|viernes|s[aá]bado|domingo"
)
