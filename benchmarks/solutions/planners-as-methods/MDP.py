import numpy as np

class MDP:
    """T is |A| x |S| x |S'|, R is |A| x |S|."""
    def __init__(self, T, R, discount):
        assert T.ndim == 3
        self.nActions, self.nStates = T.shape[0], T.shape[1]
        assert R.shape == (self.nActions, self.nStates)
        self.T, self.R, self.discount = T, R, discount

    def valueIteration(self, initialV, nIterations=np.inf, tolerance=0.01):
        V, iterId, epsilon = initialV, 0, np.inf
        while iterId < nIterations and epsilon > tolerance:
            new = (self.R + self.discount * self.T @ V).max(axis=0)
            epsilon, V, iterId = np.abs(new - V).max(), new, iterId + 1
        return [V, iterId, epsilon]

    def extractPolicy(self, V):
        return (self.R + self.discount * self.T @ V).argmax(axis=0)

    def evaluatePolicy(self, policy):
        s = np.arange(self.nStates)
        return np.linalg.solve(np.eye(self.nStates) - self.discount * self.T[policy, s], self.R[policy, s])

    def policyIteration(self, initialPolicy, nIterations=np.inf):
        policy, iterId = initialPolicy, 0
        while iterId < nIterations:
            V = self.evaluatePolicy(policy)
            q = self.R + self.discount * self.T @ V
            new = np.where(q.max(axis=0) > q[policy, np.arange(self.nStates)] + 1e-12, q.argmax(axis=0), policy)
            iterId += 1
            if (new == policy).all():
                break
            policy = new
        return [policy, V, iterId]
