"""The tools that lessons 16 and 17 build, for the lessons after them."""

from dataclasses import dataclass

from langchain.embeddings import init_embeddings
from langchain.tools import BaseTool, ToolRuntime, tool
from langchain_core.documents import Document
from langchain_core.vectorstores import InMemoryVectorStore
from shop import ORDERS, describe

MIN_SCORE = 0.15


@dataclass
class Caller:
    customer: str


def owns(caller: Caller, order_id: int) -> bool:
    return order_id in ORDERS and ORDERS[order_id]["customer"] == caller.customer


@tool
def get_order(order_id: int, runtime: ToolRuntime[Caller]) -> str:
    """Get the item, price and status of an order."""
    if not owns(runtime.context, order_id):
        return f"You have no order {order_id}."
    return describe(order_id)


def article_search(articles: dict[str, list[str]]) -> BaseTool:
    """A tool that searches these articles, with each paragraph as a chunk."""
    chunks = [
        Document(paragraph, metadata={"source": name})
        for name, paragraphs in articles.items()
        for paragraph in paragraphs
    ]
    store = InMemoryVectorStore.from_documents(
        chunks, init_embeddings("openai:text-embedding-3-small")
    )

    @tool
    def search_articles(query: str) -> str:
        """Search the shop's help articles."""
        passages = [
            f"[{chunk.metadata['source']}] {chunk.page_content}"
            for chunk, score in store.similarity_search_with_score(query, k=2)
            if score >= MIN_SCORE
        ]
        return "\n\n".join(passages) or "The help articles do not answer that."

    return search_articles
