import numpy as np


def q_learning(env, num_episodes, lr, y, e):
    #Initialize table with all zeros
    Q = np.zeros([env.observation_space.n,env.action_space.n])
    #create list to contain total rewards per episode
    rList = []
    for i in range(num_episodes):
        #Reset environment and get first new observation
        s = env.reset()[0]
        rAll = 0
        #The Q-Table learning algorithm
        while True:
            a = np.argmax(Q[s,:])
            if np.random.rand(1) < e:
                a = env.action_space.sample()
            #Get new state and reward from environment
            s1,r,d,t,_ = env.step(a)
            rAll += r
            #Update Q-Table with new knowledge
            Q[s,a] = Q[s,a] + lr*(r + y*(np.max(Q[s1,:]) - Q[s,a]))
            if d == True or t == True:
                break
        rList.append(rAll)
    print("Score over time: " + str(sum(rList)/num_episodes))
    return Q
