from abc import ABC, abstractmethod


class BaseAgent(ABC):
    @abstractmethod
    def agent_init(self, agent_info): ...

    @abstractmethod
    def agent_start(self, observation): ...

    @abstractmethod
    def agent_step(self, reward, observation): ...

    @abstractmethod
    def agent_end(self, reward): ...
