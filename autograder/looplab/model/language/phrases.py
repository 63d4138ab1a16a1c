"""What the simulator says, as "English | Spanish". It follows the question, not the edition."""

_PHRASES = {
    "hello": "Hello{name}! How can I help you today? | ¡Hola{name}! ¿En qué puedo ayudarte hoy?",
    "how_are_you": "Very well, thank you{name}! How can I help you today? "
    "| ¡Muy bien, gracias{name}! ¿En qué puedo ayudarte hoy?",
    "thanks": "You are welcome{name}! Ask me anything else. "
    "| ¡De nada{name}! Pregúntame lo que quieras.",
    "goodbye": "Goodbye{name}! Come back soon. | ¡Adiós{name}! Vuelve pronto.",
    "identity": "I am a simulator of a language model. I pick tools and report what they return. "
    "| Soy un simulador de un modelo de lenguaje. Elijo tools y te cuento lo que devuelven.",
    "joke": "Why did the agent never finish? Nobody gave it a recursion limit. "
    "| ¿Por qué el agente nunca terminó? Nadie le puso un límite de recursión.",
    "noted": "Noted{name}. I will keep that in mind in this conversation. "
    "| Anotado{name}. Lo tendré en cuenta en esta conversación.",
    "your_name": "Your name is {name}. | Te llamas {name}.",
    "you_said": "You told me: “{text}” | Me dijiste: «{text}»",
    "not_told": "I do not know. You have not told me in this conversation. "
    "| No lo sé. No me lo has dicho en esta conversación.",
    "no_question": "I am a simulator, and I was sent no question. "
    "| Soy un simulador y no recibí ninguna pregunta.",
    "unread": "I am a simulator, and I did not follow “{text}”, so I called no tool. Ask more "
    "plainly, or switch to a real model. | Soy un simulador y no entendí «{text}», así que no "
    "llamé a ninguna tool. Pídelo de forma más sencilla o cambia a un modelo real.",
    "passed_over": "(I am a simulator, and I passed over “{text}”.) "
    "| (Soy un simulador y pasé por alto «{text}»).",
    "no_value": "I am a simulator, and I could not read `{name}` for {tool}. Put the value in "
    "quotes, or switch to a real model. | Soy un simulador y no pude leer `{name}` para {tool}. "
    "Pon el valor entre comillas o cambia a un modelo real.",
    "no_tool": "I have no tool that says it can give me {what}. "
    "| No tengo ninguna tool que ofrezca {what}.",
    "no_such_tool": "I have no tool named {tool}, so I cannot answer that. "
    "| No tengo ninguna tool llamada {tool}, así que no puedo responder.",
    "no_turn": "My script has no turn for that question. "
    "| Mi guion no tiene ningún turno para esa pregunta.",
    "no_guess": "I am a simulator, so I do not guess. | Soy un simulador, así que no adivino.",
    "no_passage": "I am a simulator, and I found no passage that answers that. "
    "| Soy un simulador y no encontré ningún pasaje que responda a eso.",
    "no_figure": "I am a simulator, and I could not read {what} in the result, so I stopped there. "
    "| Soy un simulador y no pude leer {what} en el resultado, así que me detuve ahí.",
    "found": "Here is what I found. | Esto es lo que encontré.",
    "acted": "Here is how it went. | Este es el resultado.",
    "failed": "The tool {tool} failed: {text} | La tool {tool} falló: {text}",
    "declined": "A call to {tool} was rejected. | Se rechazó una llamada a {tool}.",
    "empty": "The tool {tool} returned nothing. | La tool {tool} no devolvió nada.",
    "figure": "one figure | una sola cifra",
    "calculation": "the result of {subject} | el resultado de {subject}",
    "weather": "the weather in {subject} | el tiempo en {subject}",
    "population": "the population of {subject} | la población de {subject}",
    "gdp": "the GDP of {subject} | el PIB de {subject}",
    "capital": "the capital of {subject} | la capital de {subject}",
    "per_head": "GDP per head | PIB per cápita",
    "summary": "In short: {text} | En resumen: {text}",
    "user_said": "The user said: “{text}” | El usuario dijo: “{text}”",
    "tool_said": "A tool returned: {text} | Una tool devolvió: {text}",
    "agent": "An agent is a model that calls tools in a loop until it can answer. The model "
    "decides each step, and your code carries it out. | Un agente es un modelo que llama a tools "
    "en un bucle hasta que puede responder. El modelo decide cada paso y tu código lo ejecuta.",
    "tool": "A tool is a function that a model can ask your code to run. "
    "| Una tool es una función que un modelo puede pedirle a tu código que ejecute.",
    "react": "ReAct is a loop in which a model reasons, acts and observes. "
    "| ReAct es un bucle en el que un modelo razona, actúa y observa.",
    "langchain": "LangChain is a library for building on language models. "
    "| LangChain es una biblioteca para construir con modelos de lenguaje.",
    "langgraph": "LangGraph runs a program as a graph of nodes that share a state. "
    "| LangGraph ejecuta un programa como un grafo de nodos que comparten un estado.",
}


def say(key: str, language: str, /, **values: str) -> str:
    return _PHRASES[key].split(" | ")[language == "es"].format(**values)
